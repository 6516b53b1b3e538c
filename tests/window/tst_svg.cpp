#include "suite.h"

#include "picture_file.h"

#include <QXmlStreamReader>

using namespace Qt::StringLiterals;

namespace qs::test {

class SvgTest : public QObject
{
    Q_OBJECT

    static QByteArray drawn(const std::function<void(Canvas &)> &draw)
    {
        return paintSvg({400, 100}, Theme::light(), {},
                        [&](Canvas &canvas, QSizeF, const Frame &) { draw(canvas); });
    }

    static bool holds(QByteArray svg, const char *element)
    {
        return svg.replace('"', '\'').contains(element);
    }

private slots:
    void anyTextIsWellFormed_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("written");
        QTest::newRow("markup") << u"</text>&amp;]]>\""_s << u"</text>&amp;]]>\""_s;
        QTest::newRow("control characters") << u"a\0b\033c"_s << u"a b c"_s;
        QTest::newRow("not a character") << u"a\xFFFFz"_s << u"a z"_s;
        QTest::newRow("a surrogate pair") << u"a\U0001F600z"_s << u"a\U0001F600z"_s;
        QTest::newRow("half a pair") << u"a\xD83Dz"_s << u"a\uFFFDz"_s;
    }

    void anyTextIsWellFormed()
    {
        QFETCH(QString, text);
        QXmlStreamReader svg(drawn([&](Canvas &canvas) {
            canvas.text({0, 0, 400, 100}, text, {}, Qt::black);
        }));
        QString found;
        while (!svg.atEnd()) {
            if (svg.readNext() == QXmlStreamReader::StartElement && svg.name() == u"text")
                found += svg.readElementText();
        }
        QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
        QTEST(found, "written");
    }

    void aLineKeepsItsPenScaleAndOpacity()
    {
        const QByteArray svg = drawn([](Canvas &canvas) {
            canvas.painter.scale(2, 2);
            canvas.painter.setOpacity(0.5);
            canvas.line({1, 2}, {30.126, 2}, QPen(Qt::red, 1.5, Qt::DashLine, Qt::FlatCap));
        });
        QVERIFY2(holds(svg, "<path d='M2 4L60.25 4' stroke='#ff0000' stroke-opacity='0.5' "
                            "stroke-width='3' stroke-linecap='butt' stroke-dasharray='12 6'/>"),
                 svg.constData());
    }

    void aFilledAreaCoversWholePixels()
    {
        const QByteArray svg = drawn([](Canvas &canvas) {
            canvas.fill({1.2, 1.7, 3, 4}, Qt::red);
        });
        QVERIFY2(holds(svg, "<path d='M1 2L4 2L4 6L1 6L1 2Z' fill='#ff0000'/>"), svg.constData());
    }
};

QS_SUITE(SvgTest);

} // namespace qs::test

#include "tst_svg.moc"
