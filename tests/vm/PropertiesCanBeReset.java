// options: -Dgiven=value -Duser.language=fr
import java.util.Map;
import java.util.TreeMap;

/** Test runners use System.setProperties(null) to go back to the properties of the launch. */
public class PropertiesCanBeReset {
    public static void main(String[] args) {
        Map<Object, Object> atLaunch = new TreeMap<>(System.getProperties());
        for (int round = 0; round < 2; round++) {
            System.setProperty("added", "later");
            System.setProperty("user.dir", "/nowhere");
            System.clearProperty("given");
            System.setProperties(null);
            System.out.println(System.getProperty("given") + " " + System.getProperty("added"));
            atLaunch.forEach((name, value) -> {
                if (!value.equals(System.getProperties().get(name))) System.out.println("differs: " + name);
            });
        }
    }
}
