import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Random;
import java.util.zip.CRC32;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Sealing messages: SHA-256, AES, Base64, CRC-32, and a hash written in Java. */
public class Hashing {
    static long mixWords(ByteBuffer words) {
        long hash = 0;
        while (words.hasRemaining()) hash = Long.rotateLeft(hash ^ words.getLong(), 27) * 0x9e3779b97f4a7c15L;
        return hash;
    }

    public static void main(String[] args) throws GeneralSecurityException {
        byte[] message = new byte[16_384];
        new Random(6).nextBytes(message);
        MessageDigest sha = MessageDigest.getInstance("SHA-256");
        Cipher aes = Cipher.getInstance("AES/CBC/NoPadding");
        CRC32 crc = new CRC32();
        long digest = 0;
        for (int round = Scale.of(args, 8000); round > 0; round--) {
            byte[] secret = sha.digest(message);
            aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(secret, 0, 16, "AES"), new IvParameterSpec(secret, 16, 16));
            message = aes.doFinal(message);
            crc.update(Base64.getEncoder().encode(message));
            digest += mixWords(ByteBuffer.wrap(message));
        }
        System.out.println(digest + " " + crc.getValue());
    }
}
