module Catalogue exposing (main)

{-| The shelf takes the whole model and is redrawn on every click, though it reads only the books.
-}

import Browser
import Html exposing (Html, button, div, em, li, p, small, strong, text, ul)
import Html.Attributes exposing (class, id)
import Html.Events exposing (onClick)
import Html.Lazy exposing (lazy)


type alias Book =
    { name : String, author : String, pages : Int }


type alias Model =
    { mended : Bool
    , clicks : Int
    , books : List Book
    , ticket : Int
    }


type Msg
    = Clicked


init : Bool -> ( Model, Cmd Msg )
init mended =
    ( { mended = mended
      , clicks = 0
      , books = List.map makeBook (List.range 1 3000)
      , ticket = 0
      }
    , Cmd.none
    )


makeBook : Int -> Book
makeBook n =
    { name = "Volume " ++ String.fromInt n, author = "writer number " ++ String.fromInt (modBy 83 n), pages = 90 + modBy 400 (n * 17) }


initials : String -> String
initials author =
    String.words author |> List.map (String.left 1 >> String.toUpper) |> String.join "."


viewBook : Book -> Html msg
viewBook book =
    li [ class "book" ] [ strong [] [ text book.name ], em [] [ text (initials book.author) ], small [] [ text (String.fromInt book.pages ++ " pages") ] ]


viewShelf : Model -> Html msg
viewShelf model =
    ul [] (List.map viewBook model.books)


viewShelfOf : List Book -> Html msg
viewShelfOf books =
    ul [] (List.map viewBook books)


drawTicket : Int -> Int -> Int
drawTicket rounds seed =
    if rounds == 0 then
        seed

    else
        drawTicket (rounds - 1) (modBy 65537 (seed * 75 + 74))


update : Msg -> Model -> ( Model, Cmd Msg )
update Clicked model =
    ( { model | clicks = model.clicks + 1, ticket = drawTicket 400000 (model.clicks + 1) }, Cmd.none )


view : Model -> Html Msg
view model =
    div []
        [ button [ id "act", onClick Clicked ] [ text "Borrow" ]
        , p [] [ text (String.fromInt model.clicks) ]
        , p [] [ text ("Ticket " ++ String.fromInt model.ticket) ]
        , if model.mended then
            lazy viewShelfOf model.books

          else
            viewShelf model
        ]


main : Program Bool Model Msg
main =
    Browser.element
        { init = init
        , update = update
        , view = view
        , subscriptions = always Sub.none
        }
