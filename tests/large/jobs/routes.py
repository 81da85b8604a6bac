# For Jython: generators, regular expressions, the standard library and a Java class.
import heapq
import json
import re
from collections import Counter
from java.util import Random, TreeMap

random = Random(1)
roads = {town: [(random.nextInt(3000), 1 + random.nextInt(50)) for _ in range(4)] for town in range(3000)}


def nearest_first(start):
    seen, queue = set(), [(0, start)]
    while queue:
        distance, town = heapq.heappop(queue)
        if town not in seen:
            seen.add(town)
            yield town, distance
            for neighbour, length in roads[town]:
                heapq.heappush(queue, (distance + length, neighbour))


text = json.dumps([{"town": town, "km": distance} for town, distance in nearest_first(0)], sort_keys=True)
print TreeMap(dict(Counter(int(km) // 20 for km in re.findall(r'"km": (\d+)', text))))
print sum(3 ** row["km"] for row in json.loads(text))
