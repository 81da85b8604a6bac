// options: -XX:MaxRAMPercentage=2.5 -XX:InitialRAMPercentage=1 -XX:AutoBoxCacheMax=2000 -Xlog:disable
import java.lang.management.ManagementFactory;

public class OptionsForContainers {
    public static void main(String[] arguments) {
        var system = (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        System.out.println(Runtime.getRuntime().maxMemory() < Math.max(system.getTotalMemorySize() / 10, 256 << 20));
        System.out.println(Integer.valueOf(2000) == Integer.valueOf(2000));
        System.out.println(Integer.valueOf(2001) == Integer.valueOf(2001));
    }
}
