// stress: --check-heap

import static support.Show.line;

import java.util.Objects;

/** New objects that only preloaded ones reach survive collections. */
public class HeapKeepsPreloadedReferences {
    static final ClassValue<int[]> ATTACHED = new ClassValue<>() {
        @Override protected int[] computeValue(Class<?> type) { return new int[1]; }
    };

    public static void main(String[] args) {
        for (int i = 0; i < 5; i++) {
            System.setProperty("key".concat(String.valueOf(i)), "value".repeat(i));
            Thread.currentThread().setName("name".repeat(i + 1));
            ATTACHED.get(Object.class)[0]++;
            for (int j = 0; j < 50; j++) Objects.requireNonNull(new byte[50_000]);
            if (i % 2 == 0) System.gc();
            line(System.getProperty("key".concat(String.valueOf(i))), Thread.currentThread().getName(),
                ATTACHED.get(Object.class));
        }
    }
}
