import static support.Show.attempt;
import static support.Show.line;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Heap and direct buffers, in both byte orders and through views. */
public class Buffers {
    public static void main(String[] args) {
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(40), ByteBuffer.allocateDirect(40))) {
            for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
                buffer.clear().order(order).put((byte) 1).putShort((short) -2).putInt(3).putLong(1L << 40)
                    .putFloat(1.5f).putChar('é');
                buffer.asIntBuffer().put(new int[] {1, 2, 3, 4});
                long[] longs = new long[5];
                buffer.clear().asLongBuffer().get(longs);
                line(longs, buffer.getDouble(3), buffer.hashCode(),
                    buffer.mismatch(ByteBuffer.allocate(40).put(0, (byte) 1)));
            }
            attempt("past the limit", () -> buffer.getLong(33));
            attempt("read-only", () -> buffer.asReadOnlyBuffer().put((byte) 0));
        }
    }
}
