// options: -XX:MaxDirectMemorySize=4m

import static support.Show.attempt;
import static support.Show.line;

import java.nio.ByteBuffer;

/** Dropped direct buffers are reclaimed, and kept ones meet the limit. */
public class DirectMemoryIsLimited {
    public static void main(String[] args) {
        for (int i = 0; i < 12; i++) ByteBuffer.allocateDirect(1 << 20).put(0, (byte) 1);
        line("reclaimed");
        attempt("over the limit", () -> ByteBuffer.allocateDirect(5 << 20));
    }
}
