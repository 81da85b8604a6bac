import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

/** Writes records through data streams, compresses them with LZ77, and reads them back from a ByteBuffer. */
public class Packing {
    static byte[] records(Random random) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(bytes))) {
            for (int i = 0; i < 20_000; i++) {
                out.writeInt(i);
                out.writeShort(random.nextInt(40));
                out.writeUTF(new StringBuffer("naïve-").append(random.nextInt(50)).append('/').append(i & 7).toString());
            }
        }
        return bytes.toByteArray();
    }

    static ByteBuffer compress(byte[] input) {
        ByteBuffer source = ByteBuffer.wrap(input), packed = ByteBuffer.allocateDirect(input.length * 2);
        int[] recent = new int[1 << 13];
        for (int at = 0; at < input.length; ) {
            int length = 0, earlier = 0;
            if (at + 4 < input.length) {
                int slot = source.getInt(at) * 0x9e3779b1 >>> 19;
                earlier = recent[slot];
                recent[slot] = at;
                while (earlier < at && length < 127 && at + length < input.length && input[earlier + length] == input[at + length]) length++;
            }
            if (length >= 4) packed.put((byte) length).putInt(earlier);
            else packed.put((byte) 0).put(input[at]);
            at += length >= 4 ? length : 1;
        }
        return packed.flip();
    }

    static byte[] expand(ByteBuffer packed, int size) {
        byte[] output = new byte[size];
        for (int at = 0; packed.hasRemaining(); ) {
            int length = packed.get();
            if (length == 0) output[at++] = packed.get();
            for (int from = length > 0 ? packed.getInt() : 0; length > 0; length--) output[at++] = output[from++];
        }
        return output;
    }

    public static void main(String[] arguments) throws IOException {
        Random random = new Random(3);
        long checksum = 0;
        for (int round = Scale.of(arguments, 130); round > 0; round--) {
            byte[] original = records(random), copy = expand(compress(original), original.length);
            if (!Arrays.equals(original, copy)) throw new AssertionError("round " + round);
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(copy));
            while (in.available() > 0) checksum += in.readInt() ^ in.readShort() + in.readUTF().getBytes(StandardCharsets.UTF_8).length;
        }
        System.out.println(checksum);
    }
}
