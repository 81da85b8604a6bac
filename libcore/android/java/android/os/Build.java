package android.os;

/** Each fact is the system property that Android reads for it. */
public class Build {
    public static final String UNKNOWN = "unknown";

    public static final String ID = fact("build.id");
    public static final String DISPLAY = fact("build.display.id");
    public static final String PRODUCT = fact("product.name");
    public static final String DEVICE = fact("product.device");
    public static final String BOARD = fact("product.board");
    public static final String MANUFACTURER = fact("product.manufacturer");
    public static final String BRAND = fact("product.brand");
    public static final String MODEL = fact("product.model");
    public static final String BOOTLOADER = fact("bootloader");
    public static final String HARDWARE = fact("hardware");
    public static final String SERIAL = fact("serialno");
    public static final String TYPE = fact("build.type");
    public static final String TAGS = fact("build.tags");
    public static final String FINGERPRINT = fact("build.fingerprint");
    public static final String USER = fact("build.user");
    public static final String HOST = fact("build.host");
    public static final String CPU_ABI = fact("product.cpu.abi");
    public static final String CPU_ABI2 = "";
    public static final String[] SUPPORTED_ABIS = {CPU_ABI};
    public static final String[] SUPPORTED_64_BIT_ABIS = {CPU_ABI};
    public static final String[] SUPPORTED_32_BIT_ABIS = {};
    public static final long TIME = SystemProperties.getLong("ro.build.date.utc", 0) * 1000;

    public static class VERSION {
        public static final String SDK = fact("build.version.sdk");
        public static final int SDK_INT = SystemProperties.getInt("ro.build.version.sdk", 0);
        public static final int PREVIEW_SDK_INT = SystemProperties.getInt("ro.build.version.preview_sdk", 0);
        public static final String RELEASE = fact("build.version.release");
        public static final String RELEASE_OR_CODENAME = RELEASE;
        public static final String CODENAME = fact("build.version.codename");
        public static final String INCREMENTAL = fact("build.version.incremental");
        public static final String BASE_OS = SystemProperties.get("ro.build.version.base_os");
        public static final String SECURITY_PATCH = SystemProperties.get("ro.build.version.security_patch");
    }

    public static class VERSION_CODES {
        public static final int BASE = 1, BASE_1_1 = 2, CUPCAKE = 3, DONUT = 4, ECLAIR = 5, ECLAIR_0_1 = 6,
                ECLAIR_MR1 = 7, FROYO = 8, GINGERBREAD = 9, GINGERBREAD_MR1 = 10, HONEYCOMB = 11, HONEYCOMB_MR1 = 12,
                HONEYCOMB_MR2 = 13, ICE_CREAM_SANDWICH = 14, ICE_CREAM_SANDWICH_MR1 = 15, JELLY_BEAN = 16,
                JELLY_BEAN_MR1 = 17, JELLY_BEAN_MR2 = 18, KITKAT = 19, KITKAT_WATCH = 20, LOLLIPOP = 21,
                LOLLIPOP_MR1 = 22, M = 23, N = 24, N_MR1 = 25, O = 26, O_MR1 = 27, P = 28, Q = 29, R = 30, S = 31,
                S_V2 = 32, TIRAMISU = 33, UPSIDE_DOWN_CAKE = 34, VANILLA_ICE_CREAM = 35, CUR_DEVELOPMENT = 10000;
    }

    private static String fact(String name) {
        return SystemProperties.get("ro." + name, UNKNOWN);
    }
}
