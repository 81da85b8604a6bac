import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import java.math.BigDecimal;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import shop.Basket;

/** A JUnit 5 suite with mocks of an interface and of a class. It prints each result; two tests fail on purpose. */
public class BasketTest {
    final Basket.Catalogue catalogue = mock(Basket.Catalogue.class);
    final Basket.Warehouse warehouse = mock(Basket.Warehouse.class);
    final Basket basket = new Basket(catalogue, warehouse);

    @BeforeEach
    void stock() {
        when(catalogue.priceOf(anyString())).thenAnswer(call -> BigDecimal.valueOf(call.<String>getArgument(0).length()));
        when(warehouse.reserve(anyString(), intThat(count -> count < 100))).thenReturn(true);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 99})
    void multipliesByTheCount(int count) {
        basket.add("tea", count);
        assertEquals(BigDecimal.valueOf(3 * count), basket.total());
        verify(warehouse).reserve("tea", count);
    }

    @TestFactory
    Stream<DynamicTest> refusesEmptyLines() {
        return IntStream.range(-20, 1).mapToObj(count -> DynamicTest.dynamicTest("count " + count,
                () -> assertThrows(IllegalArgumentException.class, () -> basket.add("tea", count))));
    }

    @Test
    void aSpyCallsTheRealWarehouse() {
        assertThrows(IllegalStateException.class, () -> new Basket(catalogue, spy(new Basket.Warehouse())).add("tea", 1));
    }

    @Nested
    class Failing {
        @Test
        void verification() {
            basket.add("tea", 100);
            verify(warehouse).reserve("rice", 100);
        }

        @Test
        void assertions() {
            assertAll(() -> assertEquals(BigDecimal.ONE, basket.total()), () -> assertNull(basket.total()));
        }
    }

    public static void main(String[] arguments) {
        var request = LauncherDiscoveryRequestBuilder.request().selectors(DiscoverySelectors.selectClass(BasketTest.class));
        LauncherFactory.create().execute(request.build(), new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                System.out.println(test.getDisplayName() + ": " + result);
            }
        });
    }
}
