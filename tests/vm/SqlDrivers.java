import static support.Show.explain;
import static support.Show.line;

import java.lang.reflect.Proxy;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;

/** java.sql, in the platform loader, finds a driver that the app registers. */
public class SqlDrivers {
    public static void main(String[] args) throws Throwable {
        line(Timestamp.valueOf("2020-02-29 12:00:00.5").toInstant(), JDBCType.valueOf(Types.VARCHAR));
        explain("no driver", () -> DriverManager.getConnection("jdbc:own:x"));
        DriverManager.registerDriver((Driver) Proxy.newProxyInstance(SqlDrivers.class.getClassLoader(),
            new Class<?>[] {Driver.class},
            (proxy, method, arguments) -> {
                if (method.getName().equals("connect")) throw new SQLException("asked for " + arguments[0]);
                return "own driver";
            }));
        explain("own driver", () -> DriverManager.getConnection("jdbc:own:x"));
    }
}
