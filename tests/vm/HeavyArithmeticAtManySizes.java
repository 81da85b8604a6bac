import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** The loops that the VM replaces, at sizes and offsets on both sides of each of their steps. */
public class HeavyArithmeticAtManySizes {
    static final Random random = new Random(6);
    static final int[] SIZES = {0, 1, 7, 8, 15, 16, 17, 31, 32, 55, 56, 63, 64, 65, 127, 128, 129, 144, 255, 256, 400,
        5535, 5536, 5600, 65536 + 200};
    static final byte[] data = new byte[70_000], ones = new byte[70_000];
    static long hash;

    static void note(byte[] bytes) {
        hash = hash * 1_000_003 + Arrays.hashCode(bytes);
    }

    static void print(String what) {
        System.out.println(what + " " + hash);
        hash = 0;
    }

    public static void main(String[] arguments) throws Exception {
        random.nextBytes(data);
        Arrays.fill(ones, (byte) -1);
        for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) checksums(checksum);
        for (String name : List.of("SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "MD5", "SHA3-256")) {
            digests(MessageDigest.getInstance(name));
        }
        for (int keyBytes : new int[] {16, 24, 32}) {
            for (String mode : List.of("ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding")) {
                ciphers("AES", keyBytes, 16, mode);
            }
        }
        ciphers("AES", 24, 16, "CFB/NoPadding"); // by single blocks
        for (String mode : List.of("ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding")) ciphers("DES", 8, 8, mode);
        integers();
    }

    static void checksums(Checksum checksum) {
        ByteBuffer direct = ByteBuffer.allocateDirect(data.length).put(data);
        for (int size : SIZES) {
            int start = random.nextInt(20);
            checksum.update(data, start, size);
            checksum.update(ones, start, size);
            checksum.update(size);
            checksum.update(direct.limit(start + size).position(start));
            hash = hash * 31 + checksum.getValue();
        }
        try {
            checksum.update(data, data.length - 1, 2);
        } catch (ArrayIndexOutOfBoundsException expected) {
            print(checksum.getClass().getName());
        }
    }

    static void digests(MessageDigest digest) {
        for (int size : SIZES) {
            for (int before : new int[] {0, 3}) {
                digest.update(ones, 0, before);
                digest.update(data, random.nextInt(20), size);
                note(digest.digest());
            }
        }
        print(digest.getAlgorithm());
    }

    static void ciphers(String name, int keyBytes, int blockBytes, String mode) throws Exception {
        Cipher cipher = Cipher.getInstance(name + "/" + mode);
        for (int size : SIZES) {
            if (size > 400 && (keyBytes != 16 || size < 65536)) continue;
            var key = new SecretKeySpec(data, size % 1000, keyBytes, name);
            // A counter that soon carries out of its low half, or wraps altogether.
            byte[] start = Arrays.copyOf(ones, blockBytes);
            start[blockBytes - 1] -= (byte) random.nextInt(12);
            start[3] -= (byte) (size % 2);
            var parameters = mode.startsWith("ECB") ? null
                    : mode.startsWith("GCM") ? new GCMParameterSpec(128, start) : new IvParameterSpec(start);
            cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
            if (mode.startsWith("GCM")) cipher.updateAAD(data, 5, size);
            byte[] buffer = new byte[size + 64];
            int first = size % 23 * size / 100, length = cipher.update(data, 1, first, buffer, 7);
            length += cipher.doFinal(data, 1 + first, size - first, buffer, 7 + length);
            note(buffer);

            cipher.init(Cipher.DECRYPT_MODE, key, parameters);
            if (mode.startsWith("GCM")) cipher.updateAAD(data, 5, size);
            int place = 3 + size % 3 * 4; // before, at or after its input
            if (cipher.doFinal(buffer, 7, length, buffer, place) != size
                    || !Arrays.equals(buffer, place, place + size, data, 1, 1 + size)) {
                System.out.println("not decrypted: " + size);
            }
        }
        print(name + keyBytes + "/" + mode);
    }

    static BigInteger number(int ints, boolean isFull) {
        return new BigInteger(1, isFull ? ones : data, isFull ? 0 : random.nextInt(1000), 4 * ints);
    }

    static void integers() {
        int[] lengths = {1, 2, 3, 4, 5, 8, 9, 20, 21, 32, 79, 127, 1400};
        for (boolean isFull : new boolean[] {false, true}) {
            for (int length : lengths) {
                BigInteger x = number(length, isFull);
                for (int other : lengths) {
                    if (other < 100) note(x.multiply(number(other, isFull)).toByteArray());
                }
                note(x.pow(2).toByteArray());
                for (int bits : new int[] {1, 13, 31, 32, 45}) {
                    note(x.shiftLeft(bits).toByteArray());
                    note(x.shiftRight(bits).toByteArray());
                }
                if (length > 200) continue;
                BigInteger odd = x.setBit(0);
                for (BigInteger base : List.of(number(length, false), odd.subtract(BigInteger.ONE))) {
                    note(base.modPow(number(1, false), odd).toByteArray());
                }
            }
            print("integers");
        }
        note(number(2, false).modPow(BigInteger.valueOf(5), number(515, false).setBit(0)).toByteArray());
        print("a modulus too long for one step");
    }
}
