/** The object that random programs allocate, link and alias. It has a field of each type. */
class Cell implements Cloneable {
    boolean booleanField;
    byte byteField;
    short shortField;
    char charField;
    int intField;
    long longField;
    float floatField;
    double doubleField;
    volatile int volatileField;
    final int finalField;
    Cell next = this;

    Cell(int value) {
        finalField = value;
    }

    synchronized int add(int amount) {
        return intField += amount;
    }

    Cell copy() {
        try {
            return (Cell) clone();
        } catch (CloneNotSupportedException impossible) {
            throw new AssertionError(impossible);
        }
    }

    long digest() {
        long whole = (((byteField * 31L + shortField) * 31 + charField) * 31 + intField) * 31 + longField;
        return whole * 31 + World.bits(booleanField) + World.bits(floatField) * 3 + World.bits(doubleField) * 5
            + volatileField * 7L + finalField * 11L + next.intField;
    }
}
