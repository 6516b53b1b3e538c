#include "unsent_files_dialog.h"

#include "controls.h"
#include "csv_export.h"
#include "flat_style.h"
#include "format.h"
#include "sent_files.h"
#include "upload_text.h"

#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTableView>

namespace qs {
namespace {

class PaddedRows final : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(0, 10);
    }
};

} // namespace

class UnsentFilesDialog::Model final : public QAbstractTableModel
{
public:
    using QAbstractTableModel::QAbstractTableModel;

    // Rows are mostly added at the end, which keeps the selection and the place in the list.
    void follow(const SentFiles &files)
    {
        if (m_files == &files && m_revision == files.unsent().revision())
            return;
        std::vector<UnsentFiles::Entry> rows = files.unsent().entries();
        const bool grows = m_files == &files && rows.size() > m_rows.size()
                           && std::equal(m_rows.begin(), m_rows.end(), rows.begin());
        grows ? beginInsertRows({}, rowCount({}), static_cast<int>(rows.size()) - 1)
              : beginResetModel();
        m_files = &files;
        m_revision = files.unsent().revision();
        m_rows = std::move(rows);
        grows ? endInsertRows() : endResetModel();
    }

    void clear()
    {
        beginResetModel();
        m_rows.clear();
        m_files = nullptr;
        endResetModel();
    }

    JobId fileAt(int row) const { return m_rows[row].file; }

    /// As a spreadsheet takes it.
    QString asText() const
    {
        QString all;
        for (int row = 0; row < rowCount({}); ++row)
            all += QString::fromStdString(csvText(text(row, 0).toStdString())) + u'\t'
                   + text(row, 1) + u'\n';
        return all;
    }

    int rowCount(const QModelIndex &parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
    }
    int columnCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : 2; }

    QVariant data(const QModelIndex &index, int role) const override
    {
        if (role == Qt::ToolTipRole)
            return plainTip(text(index.row(), index.column()));
        return role == Qt::DisplayRole ? text(index.row(), index.column()) : QVariant();
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        if (role != Qt::DisplayRole || orientation == Qt::Vertical)
            return {};
        return section == 0 ? Tr::tr("File") : Tr::tr("Why");
    }

private:
    QString text(int row, int column) const
    {
        return column == 0 ? printable(m_files->nameOf(m_rows[row].file))
                           : explainUploadStatus(m_rows[row].status, m_rows[row].message);
    }

    const SentFiles *m_files = nullptr; ///< Cleared when another run starts.
    std::vector<UnsentFiles::Entry> m_rows;
    std::int64_t m_revision = 0;
};

UnsentFilesDialog::UnsentFilesDialog(Workbench &bench, QWidget *parent)
    : QDialog(parent), m_bench(bench), m_model(new Model(this)), m_table(new QTableView)
{
    setWindowTitle(Tr::tr("Files that were not sent"));
    resize(780, 400);
    m_table->setObjectName(QStringLiteral("unsentFiles"));
    m_table->setAccessibleName(windowTitle());
    m_table->setModel(m_model);
    m_table->setItemDelegate(new PaddedRows(this));
    m_table->setShowGrid(false);
    m_table->setVerticalScrollMode(QTableView::ScrollPerPixel);
    m_table->setTextElideMode(Qt::ElideMiddle);
    m_table->setAlternatingRowColors(true);
    m_table->setTabKeyNavigation(false);
    m_table->setSelectionBehavior(QTableView::SelectRows);
    m_table->verticalHeader()->hide();
    m_table->verticalHeader()->setDefaultSectionSize(26);
    QHeaderView *header = m_table->horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setDefaultSectionSize(250);
    header->setStretchLastSection(true);
    header->setSectionsClickable(false);
    header->setHighlightSections(false);

    auto *buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton *copy = buttons->addButton(Tr::tr("Co&py the list"), QDialogButtonBox::ResetRole);
    m_retrySelected = buttons->addButton(Tr::tr("Retry &selected"), QDialogButtonBox::ActionRole);
    m_retrySelected->setObjectName(QStringLiteral("retrySelected"));
    m_retryFailed = buttons->addButton(Tr::tr("&Retry all failed"), QDialogButtonBox::ActionRole);
    m_retryFailed->setProperty(FlatStyle::kPrimary, true);
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(16, 16, 16, 14);
    column->setSpacing(12);
    column->addWidget(m_table);
    column->addWidget(buttons);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(copy, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(m_model->asText()); });
    connect(m_retrySelected, &QPushButton::clicked, this, [this] { retry(selectedFiles()); });
    connect(m_retryFailed, &QPushButton::clicked, this, [this] {
        if (const auto *upload = m_bench.source().files())
            retry(upload->unsent().failedFiles());
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &UnsentFilesDialog::refresh);
    connect(&bench.view(), &ViewState::started, this, [this] {
        m_model->clear();
        reject();
    });
    connect(this, &QDialog::finished, this, [this] {
        m_refreshes.stop();
        m_model->clear();
    });
    connect(m_table->verticalScrollBar(), &QScrollBar::valueChanged, this,
            &UnsentFilesDialog::fitVisibleRows);
    m_refreshes.callOnTimeout(this, &UnsentFilesDialog::refresh);
}

void UnsentFilesDialog::showEvent(QShowEvent *event)
{
    QDialog::showEvent(event);
    m_refreshes.start(std::chrono::milliseconds(250));
    refresh();
}

void UnsentFilesDialog::refresh()
{
    const auto *upload = m_bench.source().files();
    if (upload == nullptr) {
        reject();
        return;
    }
    m_model->follow(*upload);
    fitVisibleRows();
    m_retrySelected->setEnabled(m_table->selectionModel()->hasSelection() && upload->canRetry(1));
    m_retryFailed->setEnabled(upload->canRetry(upload->unsent().failedCount()));
}

// To fit all of 100,000 would hold up the window.
void UnsentFilesDialog::fitVisibleRows()
{
    for (int row = std::max(m_table->rowAt(0), 0);
         row < m_model->rowCount({}) && m_table->rowViewportPosition(row) < m_table->height();
         ++row)
        m_table->resizeRowToContents(row);
}

std::vector<JobId> UnsentFilesDialog::selectedFiles() const
{
    std::vector<JobId> files;
    for (const QItemSelectionRange &range : m_table->selectionModel()->selection()) {
        for (int row = range.top(); row <= range.bottom(); ++row)
            files.push_back(m_model->fileAt(row));
    }
    return files;
}

void UnsentFilesDialog::retry(const std::vector<JobId> &files)
{
    if (auto *upload = m_bench.source().files())
        upload->retry(files, m_bench.view().commandTime());
}

} // namespace qs
