package android.os;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Properties of this process alone: those that it has set, else its Java properties, else roe's own. */
public class SystemProperties {
    public static final int PROP_VALUE_MAX = 91;

    private static final Map<String, String> SET = new ConcurrentHashMap<>();
    private static final Map<String, String> DEFAULTS = Map.of(
            "ro.build.version.sdk", "35",
            "ro.build.version.release", "15",
            "ro.build.version.codename", "REL",
            "ro.build.type", "user",
            "ro.product.cpu.abi", "x86_64",
            "ro.product.brand", "roe",
            "ro.product.manufacturer", "roe",
            "ro.product.model", "roe",
            "ro.product.name", "roe",
            "ro.product.device", "linux");

    private SystemProperties() {}

    public static String get(String key) {
        return get(key, "");
    }

    public static String get(String key, String otherwise) {
        String value = SET.get(key);
        if (value == null && !key.isEmpty()) value = System.getProperty(key, DEFAULTS.get(key));
        return value != null && !value.isEmpty() ? value : otherwise != null ? otherwise : "";
    }

    public static int getInt(String key, int otherwise) {
        long value = getLong(key, otherwise);
        return value == (int) value ? (int) value : otherwise;
    }

    public static long getLong(String key, long otherwise) {
        String value = get(key);
        try {
            return value.isEmpty() ? otherwise : Long.decode(value);
        } catch (NumberFormatException malformed) {
            return otherwise;
        }
    }

    public static boolean getBoolean(String key, boolean otherwise) {
        return switch (get(key)) {
            case "1", "y", "yes", "on", "true" -> true;
            case "0", "n", "no", "off", "false" -> false;
            default -> otherwise;
        };
    }

    public static void set(String key, String value) {
        if (key.startsWith("ro.")) {
            if (!get(key).isEmpty()) throw new RuntimeException("failed to set system property " + key);
        } else if (value != null && value.length() > PROP_VALUE_MAX) {
            throw new IllegalArgumentException("value of system property '" + key + "' is too long");
        }
        SET.put(key, value == null ? "" : value);
    }
}
