package jdk.internal.util;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jdk.internal.misc.VM;

/** The system properties as they were when the app started, to which System.setProperties(null) goes back. */
final class LaunchProperties {
    private LaunchProperties() {}

    /** Names and values by turns. */
    static String[] list() {
        List<String> texts = new ArrayList<>();
        for (Map.Entry<String, String> property : VM.getSavedProperties().entrySet()) {
            texts.add(property.getKey());
            texts.add(property.getValue());
        }
        return texts.toArray(new String[0]);
    }
}
