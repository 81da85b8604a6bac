package org.xmlpull.v1;

import java.util.HashMap;
import java.util.Map;
import org.kxml2.io.KXmlParser;
import org.kxml2.io.KXmlSerializer;

/** As on Android, it always makes kXML's parser, and looks for no resource that names another. */
public class XmlPullParserFactory {
    public static final String PROPERTY_NAME = "org.xmlpull.v1.XmlPullParserFactory";

    protected HashMap<String, Boolean> features = new HashMap<>();

    protected XmlPullParserFactory() {}

    public static XmlPullParserFactory newInstance() throws XmlPullParserException {
        return new XmlPullParserFactory();
    }

    public static XmlPullParserFactory newInstance(String classNames, Class<?> context) throws XmlPullParserException {
        return newInstance();
    }

    public void setFeature(String name, boolean state) throws XmlPullParserException {
        features.put(name, state);
    }

    public boolean getFeature(String name) {
        return features.getOrDefault(name, false);
    }

    public void setNamespaceAware(boolean isAware) {
        features.put(XmlPullParser.FEATURE_PROCESS_NAMESPACES, isAware);
    }

    public boolean isNamespaceAware() {
        return getFeature(XmlPullParser.FEATURE_PROCESS_NAMESPACES);
    }

    public void setValidating(boolean isValidating) {
        features.put(XmlPullParser.FEATURE_VALIDATION, isValidating);
    }

    public boolean isValidating() {
        return getFeature(XmlPullParser.FEATURE_VALIDATION);
    }

    public XmlPullParser newPullParser() throws XmlPullParserException {
        XmlPullParser parser = new KXmlParser();
        for (Map.Entry<String, Boolean> feature : features.entrySet()) {
            if (feature.getValue()) parser.setFeature(feature.getKey(), true);
        }
        return parser;
    }

    public XmlSerializer newSerializer() throws XmlPullParserException {
        return new KXmlSerializer();
    }
}
