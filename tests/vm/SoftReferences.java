// options: -Xmx32m

import static support.Show.line;

import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Soft references survive an ordinary collection, and clear before memory runs out. */
public class SoftReferences {
    public static void main(String[] args) {
        SoftReference<int[]> soft = new SoftReference<>(new int[] {42});
        WeakReference<int[]> weak = new WeakReference<>(soft.get());
        System.gc();
        line(soft.get(), weak.get());
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 100; i++) cache.add(new SoftReference<>(new byte[1 << 20]));
        line(cache.get(0).get() == null, cache.size());
        List<byte[]> hoard = new ArrayList<>();
        try {
            for (int i = 0; i < 100; i++) hoard.add(new byte[1 << 20]);
        } catch (OutOfMemoryError expected) {
            hoard = null;
            line(soft.get(), weak.get());
        }
    }
}
