import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/** A contest problem: the shortest way through a maze, by breadth-first search. */
public class Maze {
    record Cell(int row, int column) {}

    static final int[][] STEPS = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

    public static void main(String[] args) {
        char[][] grid = new BufferedReader(new InputStreamReader(System.in)).lines().map(String::toCharArray).toArray(char[][]::new);
        Cell at = new Cell(1, 1);
        Map<Cell, Cell> cameFrom = new HashMap<>(Map.of(at, at));
        Queue<Cell> frontier = new ArrayDeque<>();
        for (; grid[at.row()][at.column()] != 'E'; at = frontier.remove()) {
            for (int[] step : STEPS) {
                Cell next = new Cell(at.row() + step[0], at.column() + step[1]);
                if (grid[next.row()][next.column()] != '#' && cameFrom.putIfAbsent(next, at) == null) frontier.add(next);
            }
        }
        int length = 1;
        for (at = cameFrom.get(at); grid[at.row()][at.column()] != 'S'; at = cameFrom.get(at), length++) grid[at.row()][at.column()] = '.';
        try (PrintWriter output = new PrintWriter(System.out)) {
            for (char[] row : grid) output.println(row);
            output.println(length + " steps, " + cameFrom.size() + " cells seen");
        }
    }
}
