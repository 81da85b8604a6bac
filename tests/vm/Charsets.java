import static java.nio.charset.StandardCharsets.UTF_8;
import static support.Show.attempt;
import static support.Show.line;

import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;

/** Standard and extended charsets, and malformed input. */
public class Charsets {
    public static void main(String[] args) {
        String text = "aé€日😀";
        for (String name : List.of("US-ASCII", "ISO-8859-1", "UTF-8", "UTF-16", "UTF-32LE", "windows-1252", "Shift_JIS",
            "IBM037", "ISO-2022-JP")) {
            Charset charset = Charset.forName(name);
            line(charset, HexFormat.of().formatHex(text.getBytes(charset)),
                new String(text.getBytes(charset), charset));
        }
        byte[] malformed = {'a', (byte) 0xc3, '(', (byte) 0xff};
        line(Charset.defaultCharset(), new String(malformed, UTF_8), Base64.getEncoder().encodeToString(malformed));
        attempt("strictly", () -> UTF_8.newDecoder().decode(ByteBuffer.wrap(malformed)));
        line(Normalizer.normalize("é", Normalizer.Form.NFD).length(), Character.getType('日'),
            URLEncoder.encode(text, UTF_8));
    }
}
