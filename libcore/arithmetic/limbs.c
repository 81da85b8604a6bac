/* Each limb of a result is summed in turn from the products that fall on it, so that the sum stays in registers. */
#include "libcore/arithmetic/limbs.h"

#include "base/macros.h"

typedef unsigned __int128 DoubleLimb;

enum { LIMB_BITS = 64 };

typedef struct {
    DoubleLimb low;
    Limb high;
} Column;

static ALWAYS_INLINE void add(Column *column, DoubleLimb amount) {
    column->low += amount;
    column->high += column->low < amount;
}

/* Adds x[i] * y[place - i] for each i from `first` up to `end`. */
static ALWAYS_INLINE void add_products(Column *column, const Limb *x, const Limb *y, size_t place, size_t first,
                                       size_t end) {
    const Limb *rising = x + first, *last = x + end, *falling = y + (place - first);
    if (first >= end) return;
    if ((end - first) % 2) add(column, (DoubleLimb)*rising++ * *falling--);
    for (; rising < last; rising += 2, falling -= 2) {
        add(column, (DoubleLimb)rising[0] * falling[0]);
        add(column, (DoubleLimb)rising[1] * falling[-1]);
    }
}

/* Leaves the carry into the next. */
static ALWAYS_INLINE Limb finish(Column *column) {
    Limb limb = (Limb)column->low;
    *column = (Column){column->low >> LIMB_BITS | (DoubleLimb)column->high << LIMB_BITS, 0};
    return limb;
}

/* The first limb of one factor that meets a limb of the other, of `count` limbs, at this place. */
static size_t first_at(size_t place, size_t count) {
    return place < count ? 0 : place - count + 1;
}

void limbs_multiply(const Limb *x, size_t x_count, const Limb *y, size_t y_count, Limb *product) {
    Column column = {0};
    for (size_t place = 0; place < x_count + y_count; place++) {
        add_products(&column, x, y, place, first_at(place, y_count), MIN(place + 1, x_count));
        product[place] = finish(&column);
    }
}

void limbs_square(const Limb *x, size_t count, Limb *product) {
    Column column = {0};
    for (size_t place = 0; place < 2 * count; place++) {
        Column half = {0};
        add_products(&half, x, x, place, first_at(place, count), (place + 1) / 2);
        add(&column, half.low << 1);
        column.high += half.high << 1 | (Limb)(half.low >> (2 * LIMB_BITS - 1));
        if (place % 2 == 0) add(&column, (DoubleLimb)x[place / 2] * x[place / 2]);
        product[place] = finish(&column);
    }
}

static bool is_below(const Limb *x, const Limb *y, size_t count) {
    while (count > 0 && x[count - 1] == y[count - 1]) count--;
    return count > 0 && x[count - 1] < y[count - 1];
}

static void subtract(Limb *x, const Limb *y, size_t count) {
    Limb borrow = 0;
    for (size_t i = 0; i < count; i++) {
        DoubleLimb difference = (DoubleLimb)x[i] - y[i] - borrow;
        x[i] = (Limb)difference;
        borrow = (Limb)(difference >> LIMB_BITS) & 1;
    }
}

/* It adds the multiple of the modulus that clears the lower half, in which the multiplier's limbs are kept. */
void limbs_reduce(Limb *number, const Limb *modulus, size_t count, Limb inverse) {
    Column column = {0};
    for (size_t place = 0; place < count; place++) {
        add(&column, number[place]);
        add_products(&column, number, modulus, place, 0, place);
        number[place] = (Limb)column.low * inverse;
        add(&column, (DoubleLimb)number[place] * modulus[0]);
        finish(&column);
    }
    for (size_t place = count; place < 2 * count; place++) {
        add(&column, number[place]);
        add_products(&column, number, modulus, place, first_at(place, count), count);
        number[place] = finish(&column);
    }
    Limb *result = number + count, excess = (Limb)column.low;
    if (excess || !is_below(result, modulus, count)) subtract(result, modulus, count);
}
