#include "table_view.h"

#include "appearance.h"
#include "csv_export.h"
#include "tr.h"
#include "waiting_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace qs {
namespace {

/// `ranges` are of first and last rows, and may overlap.
QString rowsAsText(const RunTable &table, std::vector<std::pair<int, int>> ranges,
                   const Progress &progress)
{
    constexpr int kRowsPerReport = 4096;
    const QStringList headings = RunTable::headings(table.ofAttempts());
    QString text = headings.join(u'\t') + u'\n';
    std::ranges::sort(ranges);
    int row = 0;
    for (const auto &[first, last] : ranges) {
        for (row = std::max(row, first); row <= last; ++row) {
            if (row % kRowsPerReport == 0 && !progress(static_cast<double>(row) / table.rowCount()))
                return {};
            for (int column = 0; column < headings.size(); ++column) {
                const QString cell = table.text(row, column);
                text += table.isNumber(column)
                            ? cell
                            : QString::fromStdString(csvText(cell.toStdString()));
                text += column + 1 < headings.size() ? u'\t' : u'\n';
            }
        }
    }
    return text;
}

} // namespace

void RunTableModel::setTable(std::shared_ptr<const RunTable> table)
{
    beginResetModel();
    m_table = std::move(table);
    endResetModel();
}

int RunTableModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() || !m_table ? 0 : m_table->rowCount();
}

int RunTableModel::columnCount(const QModelIndex &parent) const
{
    static const auto count = static_cast<int>(RunTable::headings(false).size());
    return parent.isValid() ? 0 : count;
}

QVariant RunTableModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid())
        return {};
    if (role == Qt::DisplayRole)
        return m_table->text(index.row(), index.column());
    if (role == Qt::ForegroundRole && m_table->isFailure(index.row()))
        return themeOf(QApplication::palette()).failed.strong;
    return role == Qt::TextAlignmentRole ? headerData(index.column(), Qt::Horizontal, role)
                                         : QVariant();
}

QVariant RunTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal)
        return {};
    if (role == Qt::TextAlignmentRole)
        return (Qt::AlignVCenter
                | (m_table && m_table->isNumber(section) ? Qt::AlignRight : Qt::AlignHCenter))
            .toInt();
    return role == Qt::DisplayRole
               ? RunTable::headings(m_table && m_table->ofAttempts()).value(section)
               : QVariant();
}

TableView::TableView(ViewState &state) : m_state(state), m_model(new RunTableModel(this))
{
    setObjectName(QStringLiteral("table"));
    setAccessibleName(Tr::tr("Table of jobs and attempts"));
    setModel(m_model);
    setFrameShape(NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setSelectionBehavior(SelectRows);
    verticalHeader()->hide();
    QHeaderView *header = horizontalHeader();
    header->setSectionResizeMode(QHeaderView::Stretch);
    header->setSectionResizeMode(0, QHeaderView::Fixed);
    header->setSectionResizeMode(header->count() - 1, QHeaderView::Fixed);
    followTypeSize(this, [this] { fitType(); });
    header->setHighlightSections(false);
    header->setSortIndicatorShown(true);
    header->setSortIndicator(0, Qt::AscendingOrder);
    disconnect(header, &QHeaderView::sectionPressed, this, nullptr);
    connect(header, &QHeaderView::sortIndicatorChanged, this,
            [this](int column, Qt::SortOrder order) {
                m_query.sortColumn = column;
                m_query.order = order;
                rebuild();
            });

    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this,
            [this] { m_builder.isBusy() ? m_pause.start() : rebuild(); });
    connect(&state, &ViewState::changed, this, &TableView::rebuild);
    connect(&state.playhead(), &Playhead::moved, this, &TableView::rebuildSoon);
    connect(&state, &ViewState::selectionChanged, this, &TableView::followSelection);
}

void TableView::fitType()
{
    zoomType(*this);
    const double zoom = typeZoom(*this);
    QHeaderView *header = horizontalHeader();
    header->setFont(font());
    header->resizeSection(0, qRound(86 * zoom));
    // A narrow table scrolls, and cuts no heading.
    header->setMinimumSectionSize(qRound(86 * zoom));
    header->resizeSection(header->count() - 1, std::min(qRound(210 * zoom), width() / 7));
    verticalHeader()->setDefaultSectionSize(qRound(24 * zoom));
}

void TableView::resizeEvent(QResizeEvent *event)
{
    QTableView::resizeEvent(event);
    fitType();
}

void TableView::setOfAttempts(bool ofAttempts)
{
    m_query.ofAttempts = ofAttempts;
    rebuild();
}

void TableView::setFilter(const QString &filter)
{
    m_query.filter = filter;
    rebuild();
}

void TableView::rebuildSoon()
{
    constexpr Position kEventsPerMs = 2000; // Keeps a large table to a small share of the time.
    if (isVisible() && !m_pause.isActive() && m_state.position() != m_builtAt)
        m_pause.start(static_cast<int>(100 + m_state.trace().size() / kEventsPerMs));
}

void TableView::rebuild()
{
    constexpr Position kFewEvents = 20'000;
    m_builder.abandon();
    if (!isVisible()) {
        m_model->setTable(nullptr); // It would keep an old trace in memory.
        return;
    }
    m_builtAt = m_state.position();
    const auto build = [trace = m_state.source().lendTrace(), position = m_builtAt,
                        query = m_query](const Progress &) {
        return std::make_shared<const RunTable>(*trace, position, query);
    };
    if (m_builtAt + m_state.trace().roster().groups().size() < kFewEvents)
        present(build({}));
    else
        m_builder.start(
            build, [this](std::shared_ptr<const RunTable> table) { present(std::move(table)); });
}

void TableView::present(std::shared_ptr<const RunTable> table)
{
    const QScopedValueRollback presenting(m_showingSelection, true);
    const int scrolled = verticalScrollBar()->value();
    m_model->setTable(std::move(table));
    followSelection();
    updateGeometries();
    verticalScrollBar()->setValue(scrolled);
}

void TableView::followSelection()
{
    const RunTable *table = m_model->table();
    if (table == nullptr
        || (currentIndex().isValid() && table->jobOf(currentIndex().row()) == m_state.selected()))
        return;
    const QScopedValueRollback presenting(m_showingSelection, true);
    const int row = m_state.selected() == JobId::None ? -1 : table->rowOf(m_state.selected());
    selectionModel()->setCurrentIndex(m_model->index(row, 0), QItemSelectionModel::ClearAndSelect
                                                                  | QItemSelectionModel::Rows);
    if (row < 0)
        clearSelection();
}

void TableView::currentChanged(const QModelIndex &current, const QModelIndex &previous)
{
    QTableView::currentChanged(current, previous);
    if (current.isValid() && !m_showingSelection)
        m_state.select(m_model->table()->jobOf(current.row()));
}

void TableView::copy()
{
    const std::shared_ptr<const RunTable> table = m_model->sharedTable();
    if (!table)
        return;
    std::vector<std::pair<int, int>> ranges;
    for (const QItemSelectionRange &range : selectionModel()->selection())
        ranges.emplace_back(range.top(), range.bottom());
    if (ranges.empty())
        ranges.emplace_back(0, table->rowCount() - 1);
    QString text;
    if (runBehindDialog(this, Tr::tr("Copying"), [&](const Progress &progress) {
            text = rowsAsText(*table, ranges, progress);
        }))
        QApplication::clipboard()->setText(text);
}

void TableView::showEvent(QShowEvent *event)
{
    QTableView::showEvent(event);
    rebuild();
}

void TableView::keyPressEvent(QKeyEvent *event)
{
    event->matches(QKeySequence::Copy) ? copy() : QTableView::keyPressEvent(event);
}

} // namespace qs
