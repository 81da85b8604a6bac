import java.nio.file.Path;
import net.sf.saxon.Transform;

/** For `roe install --warm-up SaxonWarmUp.run`: transforms a sample document. */
public class SaxonWarmUp {
    public static void run() throws Exception {
        Path document = Samples.unpack("readings.xml"), sheet = Samples.unpack("readings.xsl");
        for (int round = 0; round < 100; round++) {
            Transform.main(new String[] {"-s:" + document, "-xsl:" + sheet, "-o:" + document.resolveSibling("readings.html")});
        }
    }
}
