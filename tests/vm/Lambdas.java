import static support.Show.attempt;
import static support.Show.line;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Capture, each kind of method reference, adaptation, markers and bridges. */
public class Lambdas {
    interface Marker {}
    interface Maker { Object make(); }
    interface TextMaker { String make(); }
    interface Both extends Maker, TextMaker {}

    private String field = "field";

    private String own() { return "own"; }
    @Override public String toString() { return "overridden"; }

    void inInstance() {
        Supplier<String> viaThis = () -> field, viaPrivate = this::own, viaSuper = super::toString;
        line(viaThis.get(), viaPrivate.get(), viaSuper.get().startsWith("Lambdas@"));
    }

    static Runnable constant() {
        return () -> {};
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    public static void main(String[] args) {
        new Lambdas().inInstance();
        long wide = args.length + (1L << 40);
        double real = wide / 3.0;
        char letter = (char) ('a' + args.length);
        Function<Integer, Supplier<List<Object>>> curried = number -> () -> List.of(wide, real, letter, number);
        IntFunction<int[][]> arrays = int[][]::new;
        Function<String, StringBuilder> constructor = StringBuilder::new;
        ToLongFunction<Integer> widening = Integer::intValue;
        BiFunction<String, String, List<String>> spreading = Arrays::asList;
        ToIntFunction<CharSequence> unbound = CharSequence::length;
        line(curried.apply(4).get(), arrays.apply(1), constructor.apply("ab").reverse(), widening.applyAsLong(-1),
            spreading.apply("a", "b"), unbound.applyAsInt("four"));
        Both both = (Both & Marker) () -> "bridged";
        line(((Maker) both).make(), both instanceof Marker, both.getClass().isHidden(), both.getClass().isSynthetic(),
            constant() == constant());
        attempt("a polluted call", () -> ((Function) constructor).apply(1));
        attempt("unboxing null", () -> widening.applyAsLong(null));
    }
}
