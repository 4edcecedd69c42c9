// Box2D's joints and contacts have virtual functions and protected fields, but it makes them only
// from its own classes. To override one, the provider lets Box2D make the object, and then puts a
// copy of a derived class in its place. Box2D's lists still point to it, and Box2D still frees it.
#ifndef BOX2D2_REPLACE_H
#define BOX2D2_REPLACE_H

#include <new>

namespace box2d2
{

/// `Derived` can be made from a `Base`. Box2D's destructors do nothing, so none is called.
template <typename Derived, typename Base> Derived *replace_with(Base *object)
{
    static_assert(sizeof(Derived) == sizeof(Base), "there is no room for more fields");
    const Derived copy(*object);
    return new (object) Derived(copy);
}

} // namespace box2d2

#endif
