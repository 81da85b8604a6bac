import java.net.URLClassLoader;

/**
 * Runs once, while the boot image is made. It uses the class library as everyday programs do, so that apps find its
 * classes initialised, its call sites linked and its caches filled. Only the side effects matter.
 *
 * <p>It must not touch what differs between runs: the audit refuses that. Nor may it read an annotation: that defines a
 * proxy in the boot loader, under a name that an app's first proxy should get.
 */
public final class WarmUp {
    private WarmUp() {}

    public static void run() throws Throwable {
        Language.run();
        HandleForms.run();
        Handles.run();
        Containers.run();
        Text.run();
        Numbers.run();
        Input.run();
        ((URLClassLoader) WarmUp.class.getClassLoader()).close();
    }

    static void use(Object... results) {}
}
