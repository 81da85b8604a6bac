/** usage: Main FIRST LAST. Runs the programs of those seeds. Each line begins with its seed. */
public final class Main {
    public static void main(String[] args) throws ReflectiveOperationException {
        for (long seed = Long.parseLong(args[0]); seed <= Long.parseLong(args[1]); seed++) {
            World program = (World) Class.forName("Program" + seed).getConstructor().newInstance();
            program.runPhases(seed);
        }
    }
}
