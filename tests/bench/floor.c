/* The least that a launch can cost: a static C program that prints a line. */
#include <stdio.h>

int main(void) {
    return puts("Hello, world") < 0;
}
