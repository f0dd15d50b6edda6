package dev.unstale.mapping.expression;

import dev.unstale.mapping.Column;
import dev.unstale.mapping.Row;
import dev.unstale.mapping.Spelling;
import dev.unstale.mapping.SqlType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The names that some expressions can see, and a record of what they used. The row that they run on
 * holds these columns, and after them the current element of each {@link #unnests() unnest}.
 */
public final class Scope {
  /** Gives the elements that one unnest call goes through. It may read those of earlier calls. */
  public interface Unnest {
    List<@Nullable String> elements(Row row);
  }

  /**
   * What has the columns, for the message about one that it lacks.
   *
   * @param mend ends the message if no name is close; if empty, the names are listed instead
   */
  public record Owner(String name, String mend) {}

  private final Owner owner;
  private final List<Column> columns;
  private final BitSet used = new BitSet();
  private final List<Unnest> unnests = new ArrayList<>();
  private final Map<Syntax, Integer> slots = new HashMap<>();

  /** Of two columns with one name, the later is seen. */
  public Scope(Owner owner, List<Column> columns) {
    this.owner = owner;
    this.columns = columns;
  }

  /**
   * The column with exactly this name.
   *
   * @throws InvalidExpression if there is none
   */
  public Expression column(String name) {
    return column(name, indexOf(name), owner.mend());
  }

  /** A name in double quotes that is like no column's was most likely meant as text. */
  Expression quotedColumn(String name) {
    return column(
        name,
        indexOf(name),
        owner.mend().isEmpty()
            ? "; double quotes name a column, so put text in single ones"
            : owner.mend());
  }

  /** A bare name is folded to lower case as in SQL, and failing that is taken as it is written. */
  Expression bareColumn(String name) {
    int folded = indexOf(Texts.lower(name));
    return column(name, folded >= 0 ? folded : indexOf(name), owner.mend());
  }

  /** The indexes of the columns that were asked for. */
  public int[] used() {
    return used.stream().toArray();
  }

  public List<Unnest> unnests() {
    return List.copyOf(unnests);
  }

  /** Where the row holds the element of this call. Equal calls share their element. */
  int slot(Syntax call, Unnest unnest) {
    return slots.computeIfAbsent(
        call,
        absent -> {
          unnests.add(unnest);
          return columns.size() + unnests.size() - 1;
        });
  }

  private Expression column(String name, int index, String ifNoneIsClose) {
    if (index < 0) {
      List<String> names = columns.stream().map(Column::name).toList();
      String mend =
          ifNoneIsClose.isEmpty() || !Spelling.suggest(name, names).isEmpty()
              ? Spelling.suggestOrList(name, names)
              : ifNoneIsClose;
      throw new InvalidExpression(owner.name() + " has no column \"" + name + "\"" + mend);
    }
    used.set(index);
    Column column = columns.get(index);
    Expression.Evaluator value =
        row -> {
          if (!row.has(index)) {
            throw new Unevaluable("the log did not carry column \"" + column.name() + "\"");
          }
          return row.text(index);
        };
    return Expression.of(
        column.type(),
        column.type().equals(SqlType.of(SqlType.Kind.BOOLEAN))
            ? new Flag(column.name(), value)
            : value);
  }

  private int indexOf(String name) {
    int index = columns.size() - 1;
    while (index >= 0 && !columns.get(index).name().equals(name)) {
      index--;
    }
    return index;
  }
}
