#include "certificate_row.h"

#include "tr.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QPushButton>

namespace qs {

QLayout *certificateRow(QLineEdit *entry)
{
    entry->setPlaceholderText(Tr::tr("A PEM file, or empty for the system's"));
    auto *choose = new QPushButton(Tr::tr("Choose…"));
    choose->setAccessibleName(Tr::tr("Choose the trusted certificates"));
    QObject::connect(choose, &QPushButton::clicked, entry, [entry] {
        if (const QString path = QFileDialog::getOpenFileName(entry->window()); !path.isEmpty())
            entry->setText(path);
    });
    auto *row = new QHBoxLayout;
    row->addWidget(entry, 1);
    row->addWidget(choose);
    return row;
}

} // namespace qs
