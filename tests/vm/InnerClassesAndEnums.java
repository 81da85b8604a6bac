import static support.Show.line;

import java.util.EnumSet;

/** Nestmates reach private members; inner classes capture; enums have bodies. */
public class InnerClassesAndEnums {
    private int secret = 1;

    private class Inner {
        private int own = secret + 1;

        private Inner() {}
        private int sum() { return own + secret++; }
    }

    enum Operation {
        ADD { @Override int apply(int a, int b) { return a + b; } },
        MULTIPLY { @Override int apply(int a, int b) { return a * b; } };

        abstract int apply(int a, int b);
    }

    public static void main(String[] args) {
        InnerClassesAndEnums outer = new InnerClassesAndEnums();
        Inner inner = outer.new Inner();
        long captured = inner.own + inner.sum();
        class Local {
            long twice() { return captured * 2; }
        }
        line(outer.secret, new Local().twice(), new Local() { long more() { return twice() + captured; } }.more());
        for (Operation operation : EnumSet.allOf(Operation.class)) {
            line(operation, operation.apply(3, 4), operation.getClass(), Operation.valueOf(operation.name()).ordinal());
        }
    }
}
