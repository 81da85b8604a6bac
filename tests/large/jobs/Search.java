import java.nio.file.Path;
import java.util.Random;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.FSDirectory;

/** Has Lucene index 10,000 made-up documents on disk, merge the segments, and answer queries of five kinds. */
public class Search {
    static final String[] SYLLABLES = "ka lo mi ne su ta ri po ve du".split(" ");
    static final Random RANDOM = new Random(1);

    static String word() {
        StringBuilder word = new StringBuilder();
        for (int left = 1 + RANDOM.nextInt(4); left > 0; left--) word.append(SYLLABLES[RANDOM.nextInt(SYLLABLES.length)]);
        return word.toString();
    }

    public static void main(String[] arguments) throws Exception {
        FSDirectory directory = FSDirectory.open(Path.of("out/index"));
        IndexWriterConfig config = new IndexWriterConfig(new StandardAnalyzer()).setOpenMode(IndexWriterConfig.OpenMode.CREATE)
                .setMaxBufferedDocs(2500).setMergePolicy(new LogDocMergePolicy());
        try (IndexWriter writer = new IndexWriter(directory, config)) {
            for (int id = 0; id < 10_000; id++) {
                StringBuilder text = new StringBuilder();
                for (int left = 20 + RANDOM.nextInt(60); left > 0; left--) text.append(word()).append(' ');
                Document document = new Document();
                document.add(new TextField("text", text.toString(), Field.Store.YES));
                document.add(new IntPoint("year", 1900 + RANDOM.nextInt(120)));
                writer.addDocument(document);
            }
            writer.forceMerge(1);
        }
        try (DirectoryReader reader = DirectoryReader.open(directory)) {
            IndexSearcher searcher = new IndexSearcher(reader);
            for (int round = 0; round < 40; round++) {
                Term term = new Term("text", word());
                Query recent = new BooleanQuery.Builder().add(new TermQuery(term), BooleanClause.Occur.MUST)
                        .add(IntPoint.newRangeQuery("year", 1980, 2000), BooleanClause.Occur.FILTER).build();
                for (Query query : new Query[] {new TermQuery(term), new PrefixQuery(term), new FuzzyQuery(term, 1),
                        new PhraseQuery(2, "text", word(), word()), recent}) {
                    System.out.print(query + " " + searcher.count(query));
                    for (ScoreDoc hit : searcher.search(query, 3).scoreDocs) {
                        System.out.printf(" %d:%.3f:%x", hit.doc, hit.score, searcher.doc(hit.doc).get("text").hashCode());
                    }
                    System.out.println();
                }
            }
        }
    }
}
