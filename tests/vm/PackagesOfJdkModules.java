import java.util.Arrays;

/** The platform and application loaders know the packages of the JDK's classes that they have loaded. */
public class PackagesOfJdkModules {
    static boolean lists(ClassLoader loader, String name) {
        return Arrays.stream(loader.getDefinedPackages()).anyMatch(each -> each.getName().equals(name));
    }

    @SuppressWarnings("deprecation")
    public static void main(String[] arguments) throws ClassNotFoundException {
        ClassLoader platform = ClassLoader.getPlatformClassLoader(), app = ClassLoader.getSystemClassLoader();
        System.out.println(lists(platform, "org.ietf.jgss") + " " + platform.getDefinedPackage("org.ietf.jgss"));
        Class.forName("org.ietf.jgss.GSSException");
        System.out.println(lists(platform, "org.ietf.jgss") + " " + app.getDefinedPackage("org.ietf.jgss"));

        new java.sql.Date(0);
        System.out.println(Package.getPackage("java.sql").isSealed());

        System.out.println(app.getDefinedPackage("sun.tools.jar"));
        Class.forName("sun.tools.jar.Main");
        System.out.println(app.getDefinedPackage("sun.tools.jar"));
        System.out.println(lists(app, "com.sun.tools.javac.code"));
    }
}
