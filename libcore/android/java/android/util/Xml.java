package android.util;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.UnsupportedEncodingException;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.kxml2.io.KXmlParser;
import org.kxml2.io.KXmlSerializer;
import org.xml.sax.ContentHandler;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.XMLReader;
import org.xml.sax.helpers.DefaultHandler;
import org.xmlpull.v1.XmlPullParser;
import org.xmlpull.v1.XmlPullParserException;
import org.xmlpull.v1.XmlSerializer;

public class Xml {
    public static String FEATURE_RELAXED = "http://xmlpull.org/v1/doc/features.html#relaxed";

    public enum Encoding {
        US_ASCII,
        UTF_8,
        UTF_16,
        ISO_8859_1;

        String charsetName() {
            return name().replace('_', '-');
        }
    }

    private Xml() {}

    public static XmlPullParser newPullParser() {
        XmlPullParser parser = new KXmlParser();
        try {
            parser.setFeature(XmlPullParser.FEATURE_PROCESS_NAMESPACES, true);
        } catch (XmlPullParserException impossible) {
            throw new AssertionError(impossible);
        }
        return parser;
    }

    public static XmlSerializer newSerializer() {
        return new KXmlSerializer();
    }

    public static Encoding findEncodingByName(String name) throws UnsupportedEncodingException {
        if (name == null) return Encoding.UTF_8;
        for (Encoding encoding : Encoding.values()) {
            if (encoding.charsetName().equalsIgnoreCase(name)) return encoding;
        }
        throw new UnsupportedEncodingException(name);
    }

    public static void parse(String xml, ContentHandler handler) throws SAXException {
        try {
            parse(new StringReader(xml), handler);
        } catch (IOException impossible) {
            throw new AssertionError(impossible);
        }
    }

    public static void parse(Reader input, ContentHandler handler) throws IOException, SAXException {
        parse(new InputSource(input), handler);
    }

    public static void parse(InputStream input, Encoding encoding, ContentHandler handler)
            throws IOException, SAXException {
        InputSource source = new InputSource(input);
        source.setEncoding(encoding.charsetName());
        parse(source, handler);
    }

    private static void parse(InputSource source, ContentHandler handler) throws IOException, SAXException {
        XMLReader reader;
        try {
            reader = SAXParserFactory.newDefaultNSInstance().newSAXParser().getXMLReader();
        } catch (ParserConfigurationException cause) {
            throw new SAXException(cause);
        }
        // Android's parser fetches no external entity, and prints no error.
        reader.setEntityResolver((publicId, systemId) -> new InputSource(new StringReader("")));
        reader.setErrorHandler(new DefaultHandler());
        reader.setContentHandler(handler);
        reader.parse(source);
    }
}
