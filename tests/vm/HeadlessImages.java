// options: -Djava.awt.headless=true

import static support.Show.attempt;
import static support.Show.line;

import java.awt.*;
import java.awt.color.ColorSpace;
import java.awt.geom.AffineTransform;
import java.awt.image.*;
import java.io.*;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** Java 2D draws and filters without a screen, and ImageIO writes and reads its formats. */
public class HeadlessImages {
    static int checksum(BufferedImage image) {
        return Arrays.hashCode(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()));
    }

    /** A machine may have no fonts, and then both VMs must fail alike. */
    static int write(Graphics2D graphics, BufferedImage image) {
        graphics.setFont(new Font(Font.SANS_SERIF, Font.BOLD, 14));
        graphics.drawString("roe", 5, 30);
        return checksum(image);
    }

    public static void main(String[] args) throws IOException {
        BufferedImage image = new BufferedImage(48, 40, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setPaint(new GradientPaint(0, 0, Color.RED, 48, 40, Color.BLUE));
        graphics.fillOval(2, 2, 44, 36);
        graphics.setColor(new Color(0, 255, 0, 128));
        graphics.setStroke(new BasicStroke(3));
        graphics.drawLine(0, 40, 48, 0);
        line("drawn", checksum(image));
        line("scaled", checksum(new AffineTransformOp(AffineTransform.getScaleInstance(2, 2), 2).filter(image, null)));
        line("grey", checksum(new ColorConvertOp(ColorSpace.getInstance(ColorSpace.CS_GRAY), null).filter(image, null)));
        for (String format : new String[] {"png", "jpg", "gif", "bmp", "tiff"}) {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            ImageIO.write(image, format, file);
            line(format, file.size(), checksum(ImageIO.read(new ByteArrayInputStream(file.toByteArray()))));
        }
        attempt("text", () -> write(graphics, image));
        attempt("window", () -> new Frame());
    }
}
