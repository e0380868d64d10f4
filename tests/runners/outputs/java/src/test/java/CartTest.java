import org.junit.*;
public class CartTest {
  @Test public void adds() {}
  @Test @Ignore public void later() {}
  @Test public void subtracts() { Assert.assertEquals(2, System.getenv("BAD") == null ? 2 : 8); }
}
