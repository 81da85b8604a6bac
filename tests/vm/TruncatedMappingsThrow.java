import static java.nio.file.StandardOpenOption.*;
import static support.Show.line;

import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** Using a mapped file that has been cut short gives InternalError, perhaps a little later, and no crash. */
public class TruncatedMappingsThrow {
    static final int SIZE = 1 << 20, FAR = SIZE / 2;
    static long sink;

    static void repeat(String label, Runnable access) throws InterruptedException {
        try {
            for (int i = 0; i < 1000; i++) {
                access.run();
                Thread.sleep(1);
            }
            line(label, "went on");
        } catch (InternalError error) {
            line(label, error.getClass());
        }
    }

    static void sum(ByteBuffer buffer) {
        for (int i = FAR; i < FAR + 800; i += 8) sink += buffer.getLong(i) + buffer.get(i);
    }

    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("mapped"), CREATE, READ, WRITE)) {
            MappedByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
            buffer.put(0, (byte) 7);
            for (int i = 0; i < 5000; i++) sum(buffer);
            file.truncate(10);
            repeat("get", () -> sink += buffer.get(FAR));
            repeat("put", () -> buffer.putInt(FAR, 0x12345678));
            repeat("put short", () -> buffer.putShort(FAR, (short) 0x1234));
            repeat("double", () -> sink += (long) buffer.getDouble(FAR));
            repeat("hot loop", () -> sum(buffer));
            repeat("short copy", () -> buffer.get(FAR, new byte[101]));
            repeat("long copy", () -> buffer.get(0, new byte[SIZE]));
            repeat("copy in", () -> buffer.put(FAR, new byte[2048]));
            repeat("swapping copy", () -> buffer.asIntBuffer().get(FAR / 4, new int[100]));
            file.write(ByteBuffer.wrap(new byte[] {9}), FAR);
            line("whole again", buffer.get(0), buffer.get(FAR));
        }
    }
}
