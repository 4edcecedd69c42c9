// An XML file as a tree of elements.
#ifndef SWI_TILED_XML_H
#define SWI_TILED_XML_H

#include "assets/file.h"

typedef struct swi_xml {
    const char *name;
    const char *attributes; ///< Name, value, name, value…, each terminated; then an empty name.
    const char *text;       ///< "" for an element that has children.
    struct swi_xml *first_child, *next;
    size_t line;
} swi_xml;

/// Whether the first thing in the file is a tag.
bool swi_is_xml(const swi_file *file);

/// The tree lives in `arena`. No DTD is read, and a file that declares entities is refused.
sw_result swi_xml_parse(const swi_load *load, const swi_file *file, swi_arena *arena,
                        const swi_xml **out);

/// NULL if the element has none of that name.
const char *swi_xml_attribute(const swi_xml *element, const char *name);

#endif
