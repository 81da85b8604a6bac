// options: --add-opens java.base/java.lang.reflect=ALL-UNNAMED

import static support.Show.line;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.*;
import sun.misc.Unsafe;

/** The library's compiled code sees a static final field that a program replaces as it starts. */
public class LibraryFinalsCanBeReplaced {
    public static void main(String[] args) throws Throwable {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        Unsafe unsafe = (Unsafe) theUnsafe.get(null);

        Object original = Optional.empty();
        Field empty = Optional.class.getDeclaredField("EMPTY");
        unsafe.putObject(unsafe.staticFieldBase(empty), unsafe.staticFieldOffset(empty), Optional.of("by Unsafe"));
        Object seen = Optional.empty(), seenInlined = Optional.ofNullable(null);
        unsafe.putObject(unsafe.staticFieldBase(empty), unsafe.staticFieldOffset(empty), original);
        line(seen, seenInlined);

        Field emptyList = Collections.class.getDeclaredField("EMPTY_LIST");
        MethodHandles.privateLookupIn(Field.class, MethodHandles.lookup())
            .findVarHandle(Field.class, "modifiers", int.class)
            .set(emptyList, emptyList.getModifiers() & ~Modifier.FINAL);
        emptyList.setAccessible(true);
        original = emptyList.get(null);
        emptyList.set(null, List.of("by reflection"));
        seen = Collections.emptyList();
        emptyList.set(null, original);
        line(seen);
    }
}
