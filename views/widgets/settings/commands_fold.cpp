#include "commands_fold.h"

#include "command_text.h"
#include "controls.h"
#include "fold.h"

namespace qs {

namespace {

constexpr std::size_t kMaxListed = 30;

} // namespace

CommandsFold::CommandsFold(Controller &controller)
    : m_controller(controller),
      m_fold(new Fold(Tr::tr("Timed commands"), [this](QVBoxLayout &rows) {
          m_holder = packed<QVBoxLayout>({});
          rows.addWidget(m_holder);
          fillRows();
      }))
{
    setObjectName(QStringLiteral("commands"));
    setToolTip(Tr::tr("What was done during the run. It happens again each time, and is saved"));
    packed<QVBoxLayout>({m_fold}, this);
}

void CommandsFold::refresh()
{
    const std::vector<Command> &commands = m_controller.scenario().commands;
    setVisible(!commands.empty() && !m_controller.scenario().hidesServer
               && m_controller.bench().showsDocument());
    m_fold->setSummary(formatCount(std::ssize(commands)));
    const std::span first = std::span(commands).first(std::min(commands.size(), kMaxListed));
    if (commands.size() == m_count && std::ranges::equal(first, m_listed))
        return;
    m_count = commands.size();
    m_listed.assign(first.begin(), first.end());
    if (m_holder != nullptr)
        fillRows();
}

void CommandsFold::fillRows()
{
    // Later, since one of its own buttons may have removed a command.
    if (m_rows != nullptr) {
        m_rows->hide();
        m_rows->deleteLater();
    }
    m_rows = new QWidget;
    auto *grid = new QGridLayout(m_rows);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(1, 1);
    int row = 0;
    for (const Command &command : m_listed) {
        auto *what = new WrappedLabel(actionText(command.action));
        auto *remove = new GlyphButton(Glyph::Cross, Tr::tr("Remove this command"));
        remove->setObjectName(QStringLiteral("removeCommand%1").arg(row));
        remove->setFixedSize(26, 26);
        connect(remove, &QPushButton::clicked, this,
                [this, row] { m_controller.removeCommand(row); });
        grid->addWidget(plainLabel(formatTime(command.at), {}, QPalette::PlaceholderText), row, 0,
                        Qt::AlignRight);
        grid->addWidget(what, row, 1);
        grid->addWidget(remove, row++, 2);
    }
    if (const auto more = static_cast<std::int64_t>(m_count - m_listed.size()); more > 0)
        grid->addWidget(
            plainLabel(Tr::tr("and %1 more").arg(formatCount(more)), {}, QPalette::PlaceholderText),
            row, 1);
    m_holder->layout()->addWidget(m_rows);
}

} // namespace qs
