// no-dex: it reads its own class files
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Neither profiles, nor queued compilations, nor code keep a class loaded, and they survive its going. */
public class HotCallOutlivesItsReceivers {
    public static class Step implements IntUnaryOperator {
        public int applyAsInt(int value) {
            for (int i = 0; i < 4; i++) value = value * 31 + i;
            return value;
        }
    }

    static int repeat(IntUnaryOperator step, int value, int count) {
        for (int i = 0; i < count; i++) value = step.applyAsInt(value);
        return value;
    }

    static WeakReference<Class<?>> useOnce(byte[] bytes, int round) throws Exception {
        Class<?> type = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        System.out.println(repeat((IntUnaryOperator) type.getConstructor().newInstance(), round, 10 << round));
        return new WeakReference<>(type);
    }

    public static void main(String[] args) throws Exception {
        byte[] bytes;
        try (InputStream in = Step.class.getResourceAsStream("HotCallOutlivesItsReceivers$Step.class")) {
            bytes = in.readAllBytes();
        }
        List<WeakReference<Class<?>>> types = new ArrayList<>();
        for (int round = 0; round < 14; round++) {
            types.add(useOnce(bytes, round));
            System.gc();
        }
        for (int tries = 0; tries < 200 && !types.isEmpty(); tries++) {
            Thread.sleep(10);
            System.gc();
            types.removeIf(type -> type.get() == null);
        }
        System.out.println(types.size() + " still loaded");
    }
}
