;; Persistent collections, lazy sequences, protocols, and transactions on four threads.
(require '[clojure.pprint :refer [pprint]] '[clojure.string :as string])

(defprotocol Shape (area [shape]))
(defrecord Square [side] Shape (area [_] (* side side)))
(defrecord Triangle [base height] Shape (area [_] (/ (* base height) 2)))
(println (transduce (map area) + (for [n (range 20000)] (if (odd? n) (->Square n) (->Triangle n 1/3)))))

(defn prime? [n] (not-any? #(zero? (rem n %)) (take-while #(<= (* % %) n) (iterate inc 2))))
(pprint (into (sorted-map) (frequencies (map #(string/reverse (str (rem % 100))) (filter prime? (range 2 30000))))))

(def accounts (vec (repeatedly 10 #(ref 1000))))
(defn transfer [n] (dosync (alter (accounts (rem n 10)) - n) (alter (accounts (rem (* n n) 10)) + n)))
(run! deref (mapv (fn [thread] (future (dotimes [n 1000] (transfer (+ n thread))))) (range 4)))
(println (map deref accounts))
(shutdown-agents)
