// options: -Djava.vm.name=mine -Djava.vm.specification.version=mine -Djdk.debug=mine -Djava.vm.other=mine

/** A -D cannot change what the VM says of itself. */
public class VmPropertiesAreReadOnly {
    public static void main(String[] arguments) {
        for (String name : new String[] {"java.vm.name", "java.vm.specification.version", "jdk.debug", "java.vm.other"}) {
            System.out.println(name + " " + System.getProperty(name).equals("mine"));
        }
    }
}
