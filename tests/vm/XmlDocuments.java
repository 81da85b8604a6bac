import static support.Show.line;

import java.io.ByteArrayInputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.Document;

/** Parsing, XPath and writing. */
public class XmlDocuments {
    public static void main(String[] args) throws Throwable {
        byte[] xml = "<shelf><book year='1999'>Caf&#233;</book><book year='2005'><![CDATA[a<b]]></book></shelf>".getBytes();
        Document document = DocumentBuilderFactory.newInstance().newDocumentBuilder()
            .parse(new ByteArrayInputStream(xml));
        line(XPathFactory.newInstance().newXPath().evaluate("concat(//book[@year>2000], sum(//@year))", document));
        document.getDocumentElement().setAttribute("note", "\"quoted\"");
        TransformerFactory.newInstance().newTransformer().transform(new DOMSource(document),
            new StreamResult(System.out));
        line();
    }
}
