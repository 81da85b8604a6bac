import java.util.*;
import java.util.concurrent.*;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Collections and arrays. */
final class Structures {
    private Structures() {}

    static void run() {
        List<IntFunction<Object>> keys = List.of(Data.WORDS::get, Data.WORDS::get, i -> i * 31 % 257, i -> i * 1000L,
                Data.ITEMS::get, Data.Clash::new);
        for (IntFunction<Object> key : keys) {
            List<Object> values = new ArrayList<>();
            for (int i = 0; i < 60; i++) values.add(key.apply(Data.RANDOM.nextInt(70)));
            for (Supplier<Map<Object, Integer>> kind : List.<Supplier<Map<Object, Integer>>>of(HashMap::new,
                    HashMap::new, LinkedHashMap::new, TreeMap::new, ConcurrentHashMap::new, ConcurrentSkipListMap::new,
                    IdentityHashMap::new, WeakHashMap::new, Hashtable::new)) {
                map(kind.get(), values);
            }
            for (List<Object> list : List.<List<Object>>of(new ArrayList<>(), new ArrayList<>(4), new LinkedList<>(),
                    new Vector<>(), new CopyOnWriteArrayList<>())) {
                list(list, values);
            }
            for (Set<Object> set : List.of(new HashSet<>(), new LinkedHashSet<>(), new TreeSet<>(),
                    ConcurrentHashMap.newKeySet())) {
                collection(set, values);
            }
            for (Queue<Object> queue : List.<Queue<Object>>of(new ArrayDeque<>(), new LinkedList<>(),
                    new PriorityQueue<>(), new PriorityQueue<>(Comparator.comparing(Object::toString)),
                    new ConcurrentLinkedQueue<>(), new LinkedBlockingQueue<>())) {
                queue(queue, values);
            }
            ends(values);
            views(values);
        }
        for (int size : new int[] {10, 60, 700}) arrays(size);
        small();
        LibraryTraining.fail(() -> new ArrayList<>().get(0), () -> new ArrayList<>().iterator().next(),
                () -> List.of().add(1), () -> new ArrayDeque<>().pop(), () -> Optional.empty().orElseThrow(),
                () -> Data.Color.valueOf("NONE"), () -> Objects.requireNonNull(null, "value"));
    }

    private static void map(Map<Object, Integer> map, List<Object> keys) {
        for (Object key : keys) {
            if (!map.containsKey(key)) map.put(key, 0);
            map.put(key, map.getOrDefault(key, 0) + map.get(key));
        }
        for (Map.Entry<Object, Integer> entry : map.entrySet()) LibraryTraining.use(entry.getKey(), entry.getValue());
        for (Object key : map.keySet()) LibraryTraining.use(key);
        for (Integer value : map.values()) LibraryTraining.use(value);
        map.forEach(LibraryTraining::use);
        Map<Object, Integer> copy = new HashMap<>(map);
        LibraryTraining.use(map.toString(), map.hashCode(), map.equals(copy), map.containsValue(1), map.isEmpty(),
                new ArrayList<>(map.entrySet()), new ArrayList<>(map.keySet()), new ArrayList<>(map.values()),
                map.entrySet().stream().count(), map.values().stream().toList(), map.keySet().stream().toList());
        for (Object key : keys) map.remove(key);
        for (Object key : keys) map.merge(key, 1, Integer::sum);
        map.entrySet().removeIf(entry -> entry.getValue() == 1);
        for (Object key : keys) {
            map.computeIfAbsent(key, absent -> 1);
            map.compute(key, (same, count) -> count % 3 == 0 ? null : count + 1);
            map.computeIfPresent(key, (same, count) -> count + 1);
            map.putIfAbsent(key, 2);
        }
        map.clear();
        map.putAll(copy);
    }

    private static void collection(Collection<Object> collection, List<Object> values) {
        for (Object value : values) LibraryTraining.use(collection.contains(value), collection.add(value));
        for (Object value : collection) LibraryTraining.use(value);
        collection.forEach(LibraryTraining::use);
        LibraryTraining.use(collection.toString(), collection.toArray(), collection.toArray(new Object[0]),
                collection.hashCode(), collection.equals(new HashSet<>(values)), collection.containsAll(values),
                collection.stream().toList(), collection.removeIf(value -> value.hashCode() % 5 == 0),
                collection.retainAll(values.subList(5, 50)), collection.removeAll(values.subList(0, 9)));
        for (Object value : values.subList(10, 30)) collection.remove(value);
        collection.clear();
        collection.addAll(values);
    }

    private static void list(List<Object> list, List<Object> values) {
        collection(list, values);
        for (int i = 0; i < list.size(); i += 2) {
            list.add(i, list.set(i, list.get(i / 2)));
            LibraryTraining.use(list.indexOf(list.remove(i + 1)), list.isEmpty());
        }
        Collections.shuffle(list, Data.RANDOM);
        list.sort(null);
        Collections.reverse(list);
        Collections.swap(list, 0, 1);
        list.sort(Comparator.comparing(Object::toString).reversed());
        list.replaceAll(value -> value);
        for (var back = list.listIterator(list.size()); back.hasPrevious();) back.previous();
        LibraryTraining.use(list.equals(values), list.lastIndexOf(values.get(0)), list.subList(1, 5).toString());
    }

    private static void queue(Queue<Object> queue, List<Object> values) {
        collection(queue, values);
        for (Object value : values) LibraryTraining.use(queue.offer(value), queue.peek(), queue.size());
        while (!queue.isEmpty()) queue.poll();
    }

    private static void ends(List<Object> values) {
        for (Deque<Object> deque : List.<Deque<Object>>of(new ArrayDeque<>(), new LinkedList<>())) {
            for (Object value : values) {
                deque.push(value);
                deque.addLast(value);
                deque.offerFirst(deque.peekLast());
                LibraryTraining.use(deque.peekFirst(), deque.pop(), deque.pollLast());
            }
            while (!deque.isEmpty()) deque.removeLast();
        }
        Stack<Object> stack = new Stack<>();
        TreeMap<Object, Object> map = new TreeMap<>();
        TreeSet<Object> set = new TreeSet<>(values);
        for (Object value : values) {
            map.put(stack.push(value), stack.peek());
            LibraryTraining.use(map.floorKey(value), map.ceilingEntry(value), map.higherKey(value), map.firstKey(),
                    map.lowerEntry(value), map.lastEntry(), set.floor(value), set.ceiling(value), set.first(),
                    set.last());
        }
        Object middle = values.get(0);
        LibraryTraining.use(map.headMap(middle).toString(), map.tailMap(middle).size(), map.descendingMap().toString());
        while (!stack.empty()) LibraryTraining.use(stack.pop(), map.pollFirstEntry(), set.pollFirst());
    }

    private static void views(List<Object> values) {
        Map<Object, Object> map = new LinkedHashMap<>(16, 0.75f, true);
        for (Object value : values) map.put(value, map.get(value));
        map.replaceAll((key, value) -> key);
        for (Collection<Object> view : List.of(List.copyOf(values), Set.copyOf(values), Arrays.asList(values.toArray()),
                Collections.unmodifiableList(values), Collections.synchronizedList(values), List.of(values.get(0)),
                Collections.singletonList(values.get(0)), Collections.emptyList(), Map.copyOf(map).keySet(),
                Collections.unmodifiableMap(map).keySet(), values.subList(2, 20))) {
            for (Object value : view) LibraryTraining.use(view.contains(value), view.size());
            if (view instanceof List<Object> list) {
                for (int i = 0; i < list.size(); i++) list.get(i);
            }
            LibraryTraining.use(new ArrayList<>(view), view.hashCode(), view.isEmpty(), view.stream().findFirst());
        }
    }

    private static void arrays(int size) {
        int[] ints = Data.RANDOM.ints(size, 0, size * 4).toArray();
        long[] longs = Data.RANDOM.longs(size).toArray();
        double[] doubles = Data.RANDOM.doubles(size).toArray();
        char[] chars = String.join("", Data.WORDS).substring(0, size).toCharArray();
        Integer[] boxes = Arrays.stream(ints).boxed().toArray(Integer[]::new);
        byte[] bytes = new byte[size];
        Data.RANDOM.nextBytes(bytes);
        Arrays.sort(boxes.clone());
        Arrays.sort(boxes, Collections.reverseOrder());
        for (int again = 0; again < 2; again++) {
            Arrays.sort(ints);
            Arrays.sort(longs);
            Arrays.sort(doubles);
            Arrays.sort(chars);
        }
        LibraryTraining.use(Arrays.binarySearch(ints, 7), Arrays.binarySearch(longs, 7), Arrays.toString(ints),
                Arrays.toString(longs), Arrays.toString(boxes), Arrays.hashCode(ints), Arrays.hashCode(bytes),
                Arrays.hashCode(boxes), Arrays.equals(ints, Arrays.copyOf(ints, size)), Arrays.copyOf(longs, 5),
                Arrays.equals(bytes, Arrays.copyOfRange(bytes, 0, size)), Arrays.copyOfRange(ints, 1, 5),
                Arrays.equals(chars, Arrays.copyOf(chars, size)),
                Arrays.equals(boxes, Arrays.copyOfRange(boxes, 0, size)), Arrays.deepToString(new int[3][3]),
                Collections.max(Arrays.asList(boxes)), Collections.min(Arrays.asList(boxes)),
                Collections.binarySearch(Arrays.asList(boxes), 7));
        BitSet bits = new BitSet();
        for (int number : ints) bits.set(number, !bits.get(number));
        for (int i = bits.nextSetBit(0); i >= 0; i = bits.nextSetBit(i + 1)) bits.nextClearBit(i);
        bits.or((BitSet) bits.clone());
        bits.and(BitSet.valueOf(longs));
        LibraryTraining.use(bits.cardinality(), bits.toString());
        Arrays.fill(ints, 1);
        Arrays.fill(longs, 1);
        Arrays.fill(doubles, 1);
        Arrays.fill(chars, ' ');
        Arrays.fill(bytes, (byte) 1);
        Arrays.fill(boxes, null);
        Arrays.fill(new boolean[size], true);
    }

    private static void small() {
        Map<Data.Color, Integer> counts = new EnumMap<>(Data.Color.class);
        Set<Data.Color> seen = EnumSet.noneOf(Data.Color.class);
        for (Data.Item item : Data.ITEMS) {
            Data.Color color = Data.Color.valueOf(item.color().name());
            LibraryTraining.use(counts.merge(color, 1, Integer::sum), seen.add(color), seen.contains(color),
                    Objects.hash(item.id(), item.name(), item.weight()), Objects.equals(item, Data.ITEMS.get(0)),
                    Map.of("a", 1, "b", 2).get(item.name()), Map.entry(color, item).getKey().compareTo(color),
                    Optional.of(item).filter(some -> some.id() > 500).map(Data.Item::name).orElse(""),
                    Optional.ofNullable(counts.get(color)).orElseGet(() -> 0));
        }
        for (int number : new Data.Countdown(3)) LibraryTraining.use(number, counts.toString(), seen.toString());
    }
}
