import static support.Show.attempt;
import static support.Show.line;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Digests, authentication codes, ciphers and secure random numbers. */
public class Cryptography {
    public static void main(String[] args) throws Throwable {
        HexFormat hex = HexFormat.of();
        byte[] message = "message ".repeat(20).getBytes(), key = Arrays.copyOf(message, 16);
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) {
            line(name, hex.formatHex(MessageDigest.getInstance(name).digest(message)));
        }
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, key));
        byte[] sealed = cipher.doFinal(message);
        line(hex.formatHex(mac.doFinal(message)), Arrays.hashCode(sealed));
        cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, key));
        sealed[0] ^= 1;
        attempt("tampered", () -> cipher.doFinal(sealed));
        SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
        seeded.setSeed(1);
        line(seeded.nextLong(), new SecureRandom().getAlgorithm(), UUID.randomUUID().version());
    }
}
