// no-dex: it reads its own class files
import static support.Show.attempt;

import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.util.List;
import java.util.function.IntFunction;

/** Where a hidden class's code names its own class, it means the hidden one, not an ordinary class of that name. */
public class HiddenClassesNameThemselves {
    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream input = HiddenClassesNameThemselves.class.getResourceAsStream("SelfNamer.class")) {
            bytes = input.readAllBytes();
        }
        for (ClassOption[] options : List.of(new ClassOption[0], ClassOption.values())) {
            Class<?> hidden = MethodHandles.lookup().defineHiddenClass(bytes, true, options).lookupClass();
            IntFunction<?> instance = (IntFunction<?>) hidden.getDeclaredConstructor().newInstance();
            for (int i = 0; i < 6; i++) {
                int form = i;
                attempt("form " + form, () -> instance.apply(form));
            }
        }
    }
}

class SelfNamer implements IntFunction<Object> {
    private static int calls;

    public Object apply(int form) {
        Object self = this;
        return switch (form) {
            case 0 -> SelfNamer.class.isHidden();
            case 1 -> new SelfNamer().getClass().isHidden();
            case 2 -> self instanceof SelfNamer;
            case 3 -> new SelfNamer[1].getClass().getComponentType().isHidden();
            case 4 -> new SelfNamer[] {this}.length;
            default -> ++calls;
        };
    }
}
