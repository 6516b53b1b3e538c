#include "preset_list.h"

#include "appearance.h"
#include "controls.h"
#include "explain.h"
#include "presets.h"
#include "traced_run.h"

#include <QKeyEvent>
#include <QStyledItemDelegate>

namespace qs {
namespace {

constexpr int kPresetNameRole = Qt::UserRole; ///< Empty for a story's heading.
constexpr int kStoryRole = Qt::UserRole + 1;
constexpr int kAboutRole = Qt::AccessibleDescriptionRole;

class PresetDelegate final : public QStyledItemDelegate
{
public:
    explicit PresetDelegate(PresetList &list) : QStyledItemDelegate(&list), m_list(list) {}

    QSize sizeHint(const QStyleOptionViewItem & /*option*/, const QModelIndex &index) const override
    {
        const int width = m_list.viewport()->width();
        if (index.data(kPresetNameRole).isNull())
            return {width, 30};
        return {width, 2 * kPadding + std::max(kPicture.height(), wordsOf(index, width).height())};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option,
               const QModelIndex &index) const override
    {
        Canvas canvas(*painter, themeOf(m_list.window()->palette()));
        const Theme &theme = canvas.theme;
        const QRectF inner = option.rect.adjusted(kInset, 4, -kInset, 0);
        if (index.data(kPresetNameRole).isNull()) {
            canvas.text(inner.adjusted(0, 6, 0, 0), index.data().toString().toUpper(),
                        {12, QFont::DemiBold}, theme.flight.strong);
            return;
        }
        if (option.state.testAnyFlags(QStyle::State_Selected | QStyle::State_MouseOver))
            canvas.box(QRectF(option.rect).adjusted(2, 1, -2, -1), 7, theme.flight.wash,
                       option.state.testFlag(QStyle::State_HasFocus)
                           ? QPen(theme.flight.strong, 1.5)
                           : QPen(Qt::NoPen));
        const QPoint corner = option.rect.topLeft() + QPoint(kInset, kPadding);
        paintThumbnail(canvas, QRect(corner, kPicture), m_list.sketchAt(index.row()));
        const Words words = wordsOf(index, m_list.viewport()->width());
        QRect place(corner + QPoint(kPicture.width() + kInset, 0),
                    QSize(words.width, words.height()));
        painter->setFont(titleFont());
        painter->setPen(theme.text);
        painter->drawText(place, Qt::TextWordWrap, words.title);
        place.setTop(place.top() + words.titleHeight);
        painter->setFont(aboutFont());
        painter->setPen(theme.muted());
        painter->drawText(place, Qt::TextWordWrap, words.about);
    }

private:
    /// A preset's title over its description, both wrapped.
    struct Words
    {
        QString title;
        QString about;
        int width = 0;
        int titleHeight = 0;
        int aboutHeight = 0;

        int height() const { return titleHeight + aboutHeight; }
    };

    static constexpr int kInset = 12;
    static constexpr int kPadding = 7;
    static constexpr QSize kPicture{126, 72};

    static QFont titleFont() { return themeFont(kLabelType.pixels, kLabelType.weight); }
    static QFont aboutFont() { return themeFont(13); }

    static Words wordsOf(const QModelIndex &index, int rowWidth)
    {
        Words words{keepUnitsWithNumbers(index.data().toString()),
                    keepUnitsWithNumbers(index.data(kAboutRole).toString()),
                    rowWidth - 3 * kInset - kPicture.width()};
        const auto heightOf = [&words](const QFont &font, const QString &text) {
            return QFontMetrics(font)
                .boundingRect({0, 0, words.width, 0}, Qt::TextWordWrap, text)
                .height();
        };
        words.titleHeight = heightOf(titleFont(), words.title) + 3;
        words.aboutHeight = heightOf(aboutFont(), words.about) + 1;
        return words;
    }

    PresetList &m_list;
};

} // namespace

PresetList::PresetList()
{
    setObjectName(QStringLiteral("presetList"));
    setAccessibleName(Tr::tr("Presets"));
    setItemDelegate(new PresetDelegate(*this));
    setFrameShape(QFrame::NoFrame);
    setResizeMode(Adjust);
    setWordWrap(true);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // A bar that came later would narrow the rows after their heights were measured.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    viewport()->setAttribute(Qt::WA_Hover);
    for (const Story &story : stories()) {
        (new QListWidgetItem(story.title, this))->setFlags(Qt::NoItemFlags);
        for (const QString &name : story.presets) {
            const Scenario preset = loadPreset(name);
            auto *item = new QListWidgetItem(titleOf(preset), this);
            item->setData(kPresetNameRole, name);
            item->setData(kStoryRole, story.title);
            item->setData(kAboutRole, QString::fromStdString(preset.description));
        }
    }
    connect(this, &QListWidget::itemClicked, this, [this](const QListWidgetItem *item) {
        if (item == currentItem())
            chooseCurrent();
    });
    m_sketches.resize(count());
    sketchFrom(0);
}

// One at a time and from the top, so that the first pictures come at once and a core stays free.
void PresetList::sketchFrom(int row)
{
    while (row < count() && item(row)->data(kPresetNameRole).isNull())
        ++row;
    if (row == count())
        return;
    m_sketcher.start(
        [name = item(row)->data(kPresetNameRole).toString()](const Progress &progress) {
            const TracedRun run =
                simulateTraced(std::make_shared<Scenario>(asItRuns(loadPreset(name))), progress);
            return run.trace ? sketchOf(*run.trace) : RunSketch();
        },
        [this, row](RunSketch sketch) {
            m_sketches[row] = std::move(sketch);
            update(model()->index(row, 0));
            sketchFrom(row + 1);
        });
}

void PresetList::search(const QString &words)
{
    QListWidgetItem *heading = nullptr;
    QListWidgetItem *first = nullptr;
    const auto opensTitle = [&](const QListWidgetItem &entry) {
        return entry.text().startsWith(words.trimmed(), Qt::CaseInsensitive);
    };
    for (int row = 0; row < count(); ++row) {
        QListWidgetItem *entry = item(row);
        QString text = entry->text();
        for (const int role : {kPresetNameRole, kStoryRole, kAboutRole})
            text += u' ' + entry->data(role).toString();
        const bool isHeading = entry->data(kPresetNameRole).isNull();
        heading = isHeading ? entry : heading;
        entry->setHidden(isHeading || !hasAllWords(text, words));
        if (!entry->isHidden() && heading != nullptr) {
            heading->setHidden(false);
            if (first == nullptr || (opensTitle(*entry) && !opensTitle(*first)))
                first = entry;
        }
    }
    scrollToTop();
    setCurrentItem(first);
}

void PresetList::chooseCurrent()
{
    if (currentItem() != nullptr && !currentItem()->isHidden())
        emit chosen(currentItem()->data(kPresetNameRole).toString());
}

void PresetList::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        chooseCurrent();
    else
        QListWidget::keyPressEvent(event);
}

} // namespace qs
