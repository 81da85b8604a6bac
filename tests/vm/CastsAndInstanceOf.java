import static support.Show.line;

import java.io.Serializable;

/** Subtyping among classes, interfaces and arrays. */
public class CastsAndInstanceOf {
    interface Top {}
    interface Middle extends Top {}
    static class Parent implements Middle {}
    static class Child extends Parent implements Serializable {}

    public static void main(String[] args) {
        Object[] values = {null, new Object(), new Parent(), new Child(), new Child[0], new Middle[0], new Child[0][0],
            new int[0], new int[0][0], new long[0], new Object[0]};
        for (Object v : values) {
            line(v instanceof Top, v instanceof Parent, v instanceof Child, v instanceof Serializable,
                v instanceof Cloneable, v instanceof Object[], v instanceof Top[], v instanceof Parent[],
                v instanceof Serializable[], v instanceof Top[][], v instanceof int[], v instanceof Cloneable[]);
            try {
                line((Top) v == null);
            } catch (ClassCastException thrown) {
                line("not a Top");
            }
            try {
                Object[] holder = new Top[1][];
                holder[0] = v;
                line("stored");
            } catch (ArrayStoreException thrown) {
                line(thrown);
            }
        }
    }
}
