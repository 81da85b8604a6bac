import static support.Show.line;

/** Multi-dimensional arrays, whole and partial. */
public class ArraysOfArrays {
    public static void main(String[] args) {
        int[][][] cube = new int[2][3][2];
        cube[1][2][1] = 7;
        line(cube, cube[0][0] != cube[0][1], cube.clone()[1] == cube[1]);
        line(new String[2][1][], new long[0][5], new double[2][0][4], new char[2][]);
        line(new byte[1][1][1][1][1][1][1][2], new int[][] {{1}, {}, null, {2, 3}});
        line(cube.getClass(), cube[0].getClass().getComponentType(), new String[0][0].getClass());
        line(cube.getClass().getSuperclass(), cube.getClass().getInterfaces(), cube.getClass().getModifiers());
    }
}
