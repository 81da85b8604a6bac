// options: -Dgreeting=héllo -Dempty -Dequation=a=b
// arguments: one --two -Dthree=3 größe

import static support.Show.line;

/** Arguments, properties and standard input reach the program. */
public class ArgumentsAndInput {
    public static void main(String[] args) throws Throwable {
        line(args, System.getProperty("greeting"), System.getProperty("empty").isEmpty(),
            System.getProperty("equation"));
        line(System.getProperty("three"), System.in.readAllBytes(), System.in.read());
    }
}
