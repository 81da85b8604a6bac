import java.lang.annotation.Retention;
import java.lang.reflect.Proxy;
import java.util.Arrays;

/** A proxy class of the boot loader is in a package that has no Package, and so is not listed. */
public class PackagesAfterBootProxy {
    public static void main(String[] arguments) {
        Object annotation = Deprecated.class.getAnnotation(Retention.class);
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, values) -> null);
        var names = Arrays.stream(Package.getPackages()).map(Package::getName).toList();
        System.out.println(names.contains("java.lang.reflect"));
        System.out.println(names.contains(annotation.getClass().getPackageName()));
        System.out.println(names.contains(proxy.getClass().getPackageName()));
    }
}
